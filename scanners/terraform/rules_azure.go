package terraform

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

func azureRules() []rule {
	az := reader.Bucket("az")
	// Most of Azure's resources have their name as the first label of their host.
	named := func(types, suffix string) rule { return creates(types, "name", reader.NameOn(suffix)) }
	return []rule{
		worksIn("provider.azurerm provider.azapi", "subscription_id", reader.AzureSubscription),

		creates("azurerm_storage_account module.*avm-res-storage-storageaccount*", "name", az),
		configures("azurerm_storage_container azurerm_storage_blob", "storage_account_name storage_account_id", az),
		configures("azurerm_storage_account_static_website", "storage_account_id", az),

		named("azurerm_container_registry module.*avm-res-containerregistry-registry*", "azurecr.io"),
		named("azurerm_key_vault module.*avm-res-keyvault-vault*", "vault.azure.net"),
		named("azurerm_linux_web_app azurerm_windows_web_app azurerm_app_service module.*avm-res-web-site*", "azurewebsites.net"),
		named("azurerm_*function_app azurerm_function_app_flex_consumption azurerm_logic_app_standard", "azurewebsites.net"),
		named("azurerm_postgresql_server azurerm_postgresql_flexible_server", "postgres.database.azure.com"),
		named("azurerm_mysql_server azurerm_mysql_flexible_server", "mysql.database.azure.com"),
		named("azurerm_mssql_server azurerm_sql_server", "database.windows.net"),
		named("azurerm_cosmosdb_account", "documents.azure.com"),
		named("azurerm_redis_cache", "redis.cache.windows.net"),
		named("azurerm_servicebus_namespace azurerm_eventhub_namespace", "servicebus.windows.net"),
		named("azurerm_search_service", "search.windows.net"),
		named("azurerm_app_configuration", "azconfig.io"),
		named("azurerm_api_management", "azure-api.net"),
		named("azurerm_cdn_endpoint", "azureedge.net"),
		creates("azurerm_traffic_manager_profile", "dns_config/relative_name", reader.NameOn("trafficmanager.net")),

		createsZone("azurerm_dns_zone azurerm_private_dns_zone module.*avm-res-network-dnszone*", "name"),
		serves("azurerm_*_custom_domain azurerm_*_custom_hostname_binding", "host_name hostname domain_name"),
		serves("azurerm_api_management_custom_domain", "gateway/host_name developer_portal/host_name management/host_name"),
		serves("azurerm_container_app_custom_domain", "name"),
		serves("azurerm_storage_account", "custom_domain/name"),
		serves("azurerm_application_gateway", "http_listener/host_name http_listener/host_names"),
		serves("azurerm_frontdoor", "frontend_endpoint/host_name"),

		deploysTo("azurerm_kubernetes_cluster", "name", finding.Cluster),
		deploysTo("module.azure/aks/azurerm*", "cluster_name", finding.Cluster),
	}
}
